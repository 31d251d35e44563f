package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogStream;
import io.penstock.stores.postgres.PostgresType;
import java.util.stream.Stream;

/** A followed table, as the stream last described it, laid out for decoding. */
final class StreamedTable {
  final LogStream.Followed followed;
  final LogRelation relation;
  final PostgresType[] types;

  /** Whether a column has a type whose binary form only the server can read. */
  final boolean needsServer;

  final boolean hasDroppedType;

  StreamedTable(LogStream.Followed followed, LogRelation relation) {
    this.followed = followed;
    this.relation = relation;
    types = relation.columns().stream().map(LogRelation.Column::type).toArray(PostgresType[]::new);
    needsServer = Stream.of(types).anyMatch(PostgresType::needsCast);
    hasDroppedType =
        relation.columns().stream().anyMatch(column -> column.oid() == LogRelation.DROPPED_TYPE);
  }
}
