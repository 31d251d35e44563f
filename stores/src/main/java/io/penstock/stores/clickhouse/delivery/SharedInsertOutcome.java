package io.penstock.stores.clickhouse.delivery;

/**
 * The state in which a source left its latest pool. It has a row of its own, which a fenced
 * writer's late copy of the intent cannot replace.
 */
record SharedInsertOutcome(String intentId, SourceState state) {
  boolean closes(SourceState open) {
    Intent intent = open.intent();
    return intent != null && intent.id().equals(intentId);
  }
}
