export { PathTemplate, type PathOptions, type Place } from "./path-template.ts";
export { rowsOf, Template, type Bucket, type Split, type TemplateOptions } from "./template.ts";
export { timeZoneField, type Rounding } from "./time.ts";
