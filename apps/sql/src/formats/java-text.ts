/** A number's digits as `Double.toString` lays them out: `1.0`, `0.001`, `1.0E7`. Other text is returned as it is. */
export function javaFloatText(text: string): string {
  const [, sign, whole, fraction = "", power = 0] =
    /^(-?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (whole === undefined) return text;
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return `${sign}0.0`;
  const digits = all.slice(first).replace(/0+$/, "");
  const exponent = whole.length - first - 1 + Number(power);
  if (exponent < -3 || exponent >= 7) return `${sign}${digits[0]}.${digits.slice(1) || "0"}E${exponent}`;
  if (exponent < 0) return `${sign}0.${"0".repeat(-exponent - 1)}${digits}`;
  return `${sign}${digits.slice(0, exponent + 1).padEnd(exponent + 1, "0")}.${digits.slice(exponent + 1) || "0"}`;
}
