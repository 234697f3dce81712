import { lookup, lookupService } from "node:dns/promises";
import { hostname } from "node:os";
import { field, type z } from "@millrace/core";

export interface IpRule {
  readonly allows: boolean;
  readonly subject: "ip" | "name" | "localhost";
  readonly pattern: RegExp;
}

interface IpFilterConfig {
  readonly ipFilter: boolean;
  readonly ipFilterRules?: IpRule[] | undefined;
}

/** Flume's keys. Spread them into a source's schema, and add `checkIpFilter`. */
export function ipFilterFields(): { [Key in keyof IpFilterConfig]-?: z.ZodType<IpFilterConfig[Key]> } {
  return {
    ipFilter: field.boolean().default(false).describe("Apply `ipFilterRules`."),
    ipFilterRules: field
      .parsed({ syntax: "text", shape: "rules" }, (text) => text.split(",").filter(Boolean).map(parseRule))
      .optional()
      .describe(
        "Such as `allow:ip:10.1.*,allow:name:localhost,deny:ip:*`. The first match decides; with none, the client is let in.",
      ),
  };
}

export function checkIpFilter(config: IpFilterConfig, context: z.RefinementCtx): void {
  if (config.ipFilter && !config.ipFilterRules?.length)
    context.addIssue({ code: "custom", path: ["ipFilter"], message: "needs the key ipFilterRules" });
}

export function ipRulesOf(config: IpFilterConfig): IpRule[] | undefined {
  return config.ipFilter ? config.ipFilterRules : undefined;
}

/** As in Flume, a pattern is a regex in which `.` is a dot, `*` any text and `?` any character. */
function parseRule(text: string): IpRule {
  const [, action, subject, glob] = /^(allow|deny):(ip|name):(.+)$/.exec(text.trim()) ?? [];
  if (!glob) throw new Error(`"${text.trim()}" must be allow or deny, then :ip: or :name:, then a pattern`);
  const source = glob.replaceAll(".", "\\.").replaceAll("*", ".*").replaceAll("?", ".");
  return {
    allows: action === "allow",
    subject: subject === "ip" ? "ip" : glob === "localhost" ? "localhost" : "name",
    pattern: new RegExp(`^(?:${source})$`, "i"),
  };
}

/** A client that has already gone has no address, and is not allowed. */
export async function isAllowed(
  rules: readonly IpRule[],
  remoteAddress: string | undefined,
): Promise<boolean> {
  if (remoteAddress === undefined) return false;
  const address = remoteAddress.replace(/^::ffff:(?=\d+\.)/, "");
  let name: string | undefined;
  for (const { allows, subject, pattern } of rules) {
    const matches =
      subject === "ip"
        ? pattern.test(address) || pattern.test(withAllGroups(address))
        : subject === "name"
          ? pattern.test((name ??= await nameOf(address)))
          : (await resolvesTo("localhost", address)) || (await resolvesTo(hostname(), address));
    if (matches) return allows;
  }
  return true;
}

/** Java writes `::1` as `0:0:0:0:0:0:0:1`. */
function withAllGroups(address: string): string {
  const [before, after] = address.split("::").map((half) => half.split(":").filter(Boolean));
  if (!before || !after) return address;
  return [...before, ...Array<string>(8 - before.length - after.length).fill("0"), ...after].join(":");
}

/** Whoever owns an address can give it any name, so the name counts only if it leads back there. */
async function nameOf(address: string): Promise<string> {
  const found = await lookupService(address, 0).catch(() => undefined);
  return found && (await resolvesTo(found.hostname, address)) ? found.hostname : address;
}

async function resolvesTo(name: string, address: string): Promise<boolean> {
  const found = await lookup(name, { all: true }).catch(() => []);
  return found.some((entry) => entry.address === address);
}
