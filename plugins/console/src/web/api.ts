import type { EventView, TapPlace } from "@millrace/core";

const ANSWER_MS = 10_000;

/** The link carries the token after its `#`. It is kept for this tab alone, and taken out of the address bar. */
function token(): string {
  if (location.hash.length > 1) {
    sessionStorage.setItem("token", location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem("token") ?? "";
}

async function open(path: string, signal: AbortSignal): Promise<Response> {
  const headers = { authorization: `Bearer ${encodeURIComponent(token())}` };
  const response = await fetch(`api/${path}`, { headers, signal }).catch((cause: unknown) => {
    throw new Error("The agent does not answer.", { cause });
  });
  if (response.status === 401)
    throw new Error("Open the link that “millrace console” prints. It changes each time the agent starts.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function get<Answer>(path: "flow" | "dead-letters"): Promise<Answer> {
  return (await (await open(path, AbortSignal.timeout(ANSWER_MS))).json()) as Answer;
}

export async function* tap(place: TapPlace, name: string, signal: AbortSignal): AsyncGenerator<EventView> {
  const { body } = await open(`tap?${new URLSearchParams({ place, name, rate: "2" }).toString()}`, signal);
  const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", read; !(read = await reader.read()).done;) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as EventView;
  }
}
