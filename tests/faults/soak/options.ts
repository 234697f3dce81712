/** As ../soak.js was given them. */
export const options = JSON.parse(process.env.SOAK);

/** The names in a table of routes that the options choose. */
export function chosen(routes) {
  const all = Object.keys(routes);
  const names = all.filter((name) => new RegExp(options.routes).test(name));
  if (names.length === 0) throw new Error(`--routes matches none of ${all.join(", ")}`);
  return names;
}

export function addTo(totals, counts) {
  for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
}
