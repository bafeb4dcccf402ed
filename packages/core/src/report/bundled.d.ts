/** picture.css */
export function pictureStyle(): string;
/** page/main.css */
export function pageStyle(): string;
/** page/main.ts */
export function pageScript(): string;
