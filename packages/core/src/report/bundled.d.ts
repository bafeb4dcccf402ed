/** picture.css */
export function pictureStyle(): string;
