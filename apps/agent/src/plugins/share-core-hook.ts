/** A module hook that resolves core as if this file had imported it. */
export function resolve<Result>(
  specifier: string,
  context: object,
  next: (specifier: string, context: object) => Result,
): Result {
  return next(
    specifier,
    specifier === "@millrace/core" ? { ...context, parentURL: import.meta.url } : context,
  );
}
