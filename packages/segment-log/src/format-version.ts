export const FORMAT_VERSION = 1;

/** Refuses a whole, checksummed file that a later release wrote, so that it is never taken for damage. */
export function checkFormatVersion(version: number, path: string): void {
  if (version === FORMAT_VERSION) return;
  const message = `${path} is in format ${version}, and this release reads format ${FORMAT_VERSION}: upgrade Millrace`;
  throw Object.assign(new Error(message), { code: "EFORMAT" });
}
