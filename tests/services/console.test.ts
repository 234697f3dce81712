import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { MARKUP, SECRET, watchedAgent } from "../watched-agent.ts";
import { launchBrowser } from "./chromium/browser.js";
import { PROMTOOL } from "./promtool/promtool.js";

let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser?.close());

async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1180, height: 760 }, ...options });
  const errors = [];
  page
    .on("pageerror", (error) => errors.push(error))
    .on("console", (line) => line.type() === "error" && errors.push(line.text()));
  onTestFinished(() => page.close());
  await page.goto(url);
  return { page, errors, textOf: (selector) => () => page.locator(selector).first().innerText() };
}

test("the console names a sink that breaks under load and the cause, and shows events and errors as text", async () => {
  const { link, load, append, breakSink, mendSink, agent } = await watchedAgent();
  load();
  const { page, errors, textOf } = await open(await link());
  await expect.poll(textOf("#health")).toBe("Healthy");
  expect(page.url()).not.toContain("#");
  await expect.poll(textOf("#sample")).toMatch(/\{site=shop\} \d+ GET/);
  await expect.poll(() => page.locator(".edges .flowing").count()).toBe(4);

  append(`poison ${SECRET} ${MARKUP}\n`);
  await expect
    .poll(textOf("#letters"))
    .toMatch(/sink warehouse: the record does not fit.*\n.*poison \*\*\*\* <img src=x/);
  breakSink(`no space left ${MARKUP}`);
  await expect.poll(textOf("#faults")).toContain("sink warehouse: no space left <img src=x");
  expect(await textOf(".card.faulty")()).toMatch(/^warehouse[^]*failing[^]*no space left/);
  await page.getByRole("button", { name: /^buffer/ }).click();
  expect(await textOf("#detail")()).toMatch(/^channel buffer[^]*Queued events/);
  await expect.poll(textOf(".card[aria-pressed=true]")).toMatch(/[1-9].* of 20K queued, the oldest/);
  expect(await page.locator("main img, #faults img").count()).toBe(0);

  await page.setViewportSize({ width: 360, height: 700 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  mendSink();
  await expect.poll(textOf("#health")).toBe("Healthy");
  expect(errors).toEqual([]);
  await agent.stop();
  await expect.poll(textOf("#faults")).toBe("The agent does not answer.");
});

test("a page without the token, on another origin or under a rebound name, reads nothing", async () => {
  const { url } = await watchedAgent();
  const { textOf } = await open(url);
  await expect.poll(textOf("#faults")).toContain("millrace console");

  const elsewhere = createServer((_, response) => response.end("<p>")).listen(0, "127.0.0.1");
  onTestFinished(() => elsewhere.close());
  await once(elsewhere, "listening");
  const { page } = await open(`http://127.0.0.1:${elsewhere.address().port}/`);
  const read = (target, headers) =>
    page.evaluate(
      ([to, init]) =>
        fetch(to, init).then(
          ({ status }) => status,
          () => "blocked",
        ),
      [target, { headers }],
    );
  expect([await read(`${url}/metrics`), await read(`${url}/health`)]).toEqual(["blocked", "blocked"]);
  await page.goto(url.replace("127.0.0.1", "rebound.test"));
  expect([await read("/metrics"), await read("/health", { "accept-language": "" })]).toEqual([403, 403]);
});

test("promtool accepts the metrics", async () => {
  const { get, write, load, breakSink } = await watchedAgent();
  write('logs/a "quoted" \\ name.log', "line\n");
  load();
  breakSink("down");
  const scrape = async () => (await get("/metrics/prometheus")).text();
  await expect.poll(scrape).toMatch(/^millrace_healthy 0$[^]*quoted/m);
  const check = (input) => spawnSync(PROMTOOL, ["check", "metrics"], { input, encoding: "utf8" });
  expect(check(await scrape())).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(check("no metrics here\n").status).toBe(1);
});
