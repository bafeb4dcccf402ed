// The two classes that Flow needs. Importing them from "rxjs" makes Node load over 200 files.
export { Observable } from "rxjs/internal/Observable";
export { Subject } from "rxjs/internal/Subject";
