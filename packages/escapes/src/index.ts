export { rowsOf, Template, type Bucket, type Split, type TemplateOptions } from "./template.ts";
export { timeZoneField, type Rounding } from "./time.ts";
