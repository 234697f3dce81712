/** Ten columns of mixed types, about 150 bytes a row as text. Some values are NULL, and some need quotes. */
export function createOrders(rows: number): string {
  return `
    CREATE UNLOGGED TABLE orders AS SELECT
      n::bigint AS id,
      (n::bigint * 7919 % 100003)::int AS customer,
      'name-' || n % 9973 AS name,
      CASE WHEN n % 10 > 0 THEN md5(n::text) || CASE WHEN n % 10 = 1 THEN ', with a comma' ELSE ' and a note' END END AS note,
      (n::bigint * 104729 % 100000000 / 100.0)::numeric(12, 2) AS amount,
      (n % 100000 / 7.0)::float8 AS ratio,
      n % 3 = 0 AS paid,
      date '2020-01-01' + n % 2000 AS due,
      timestamp '2020-01-01' + n * interval '1.000037 seconds' AS created,
      CASE WHEN n % 4 > 0 THEN n::bigint * 1000003 END AS reference
    FROM generate_series(1, ${rows}) n;
    ALTER TABLE orders ADD PRIMARY KEY (id);
    VACUUM (FREEZE, ANALYZE) orders;
    CREATE VIEW orders_ten_times AS SELECT orders.* FROM orders, generate_series(1, 10);`;
}
