/** A Prometheus metric, without its `millrace_` prefix. One that ends in `_total` is a counter, any other a gauge. */
export interface Metric {
  readonly name: string;
  readonly help: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly scale?: number;
}

const dropped = (reason: string): Metric => ({
  name: "dropped_events_total",
  help: "Events that left the flow other than by delivery.",
  labels: { reason },
});

const errors = (operation: string): Metric => ({
  name: "errors_total",
  help: "Operations that failed.",
  labels: { operation },
});

/** By the counter's name in `/metrics`. Null stands for one that says nothing more. */
export const METRIC_OF_COUNTER: ReadonlyMap<string, Metric | null> = new Map(
  Object.entries({
    StartTime: { name: "start_time_seconds", help: "When the component first ran, or zero.", scale: 0.001 },
    StopTime: null,
    RetryCount: { name: "retries_total", help: "Failures after which the component tried again." },

    EventReceivedCount: { name: "source_received_events_total", help: "Events that the source read." },
    BytesReceived: { name: "source_received_bytes_total", help: "The size of their bodies." },
    EventAddedCount: { name: "source_added_events_total", help: "Events that interceptors added." },
    EventAcceptedCount: { name: "source_accepted_events_total", help: "Events that its channels took." },
    OpenConnectionCount: { name: "source_open_connections", help: "Clients that are connected." },

    ChannelSize: { name: "channel_queued_events", help: "Events that count against the capacity." },
    ChannelCapacity: { name: "channel_capacity_events", help: "The most events that it holds." },
    ChannelFillPercentage: { name: "channel_fill_ratio", help: "How full it is, from 0 to 1.", scale: 0.01 },
    EventBacklogAtStartCount: { name: "channel_initial_events", help: "Events that it held when it opened." },
    EventPutSuccessCount: { name: "channel_put_events_total", help: "Events that the channel stored." },
    BytesPut: { name: "channel_put_bytes_total", help: "The size of the bodies that were put, repeats too." },
    EventTakeSuccessCount: { name: "channel_taken_events_total", help: "Events whose take was committed." },

    EventDrainAttemptCount: { name: "sink_attempted_events_total", help: "Events that the sink was given." },
    EventDrainSuccessCount: { name: "sink_delivered_events_total", help: "Events that the sink delivered." },
    BytesDrained: { name: "sink_written_bytes_total", help: "The size of the bodies that it wrote." },

    EventCount: { name: "dead_letter_events", help: "Dead letters that are stored." },
    Bytes: { name: "dead_letter_bytes", help: "Their size." },

    EventFilteredCount: dropped("filtered"),
    EventUnroutedCount: dropped("unrouted"),
    EventDeadLetteredCount: dropped("dead_lettered"),
    EventUnroutedDiscardedCount: dropped("unrouted_discarded"),
    EventRepeatDroppedCount: dropped("repeat"),
    EventOptionalDroppedCount: dropped("optional_channel"),
    EventLostCount: dropped("damaged"),
    EventDroppedCount: dropped("udp_no_room"),
    KernelDroppedCount: dropped("udp_kernel"),
    UnreadBytesLost: { name: "source_lost_bytes_total", help: "Input that was gone before it was read." },

    EventReadFail: errors("read"),
    ChannelWriteFail: errors("put"),
    GenericProcessingFail: errors("run"),
    InterceptorFail: errors("intercept"),
    EventPutErrorCount: errors("put"),
    EventTakeErrorCount: errors("take"),
    CheckpointWriteErrorCount: errors("checkpoint"),
    ChannelReadFail: errors("take"),
    ConnectionFailedCount: errors("connect"),
    EventWriteFail: errors("write"),
  }),
);

/** Any other counter, a plugin's own included, of which we cannot know that it only rises. */
export const otherCounter = (counter: string): Metric => ({
  name: "component_value",
  help: "Another of the component's counters, by its name in /metrics.",
  labels: { counter },
});
