import type { DurableStore } from "../plugin/channel.ts";
import { recoverChannel } from "./channel-recovery.ts";
import { Channel, type ChannelParts } from "./channel.ts";
import { Ledger } from "./ledger.ts";
import type { SavingStore } from "./saving-store.ts";

/** Opens a store and its ledger. `resumed` names the sources that reopened at their checkpoints. */
export async function openChannel(
  store: DurableStore | SavingStore,
  ledgerDirectory: string,
  parts: Pick<ChannelParts, "monitor" | "changed">,
  resumed: ReadonlySet<string>,
): Promise<Channel> {
  let ledger: Ledger | undefined;
  try {
    const contents = await store.open();
    ledger = await Ledger.open(ledgerDirectory);
    if (ledger.isDamaged || (!ledger.saved && contents.next > contents.first)) {
      parts.monitor.log.warn(
        `the ledger in ${ledgerDirectory} is damaged or missing; some events may be delivered again`,
      );
    }
    const recovered = await recoverChannel(store, contents, ledger, resumed);
    return new Channel({ ...parts, ...recovered, store, storeId: contents.id, next: contents.next, ledger });
  } catch (error) {
    await Promise.allSettled([store.close(), ledger?.close()]);
    throw error;
  }
}
