/** As ../soak.js was given them. */
export const options = JSON.parse(process.env.SOAK);

/** The names in a table of routes that the options choose. */
export const chosen = (routes) => Object.keys(routes).filter((name) => new RegExp(options.routes).test(name));

export function addTo(totals, counts) {
  for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
}
