package io.penstock.connector.sink;

import io.penstock.connector.format.ConnectPayload;
import io.penstock.engine.job.Message;
import io.penstock.spi.format.Payload;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** A message whose content is that of a converted and transformed record. */
public interface RecordMessage extends Message, ConnectPayload {
  SinkRecord record();

  default @Nullable Object convertedKey() {
    return record().key();
  }

  default @Nullable Schema keySchema() {
    return record().keySchema();
  }

  @Override
  default String route() {
    return record().topic();
  }

  @Override
  default @Nullable Long timestamp() {
    return record().timestamp();
  }

  @Override
  default @Nullable Object value() {
    return record().value();
  }

  @Override
  default @Nullable Schema valueSchema() {
    return record().valueSchema();
  }

  @Override
  default @Nullable Object header(String name) {
    Header header = record().headers().lastWithName(name);
    return header == null ? null : header.value();
  }

  @Override
  default Payload keyPayload() {
    return new Key(this);
  }

  /** The key of such a message. */
  record Key(RecordMessage message) implements ConnectPayload {
    @Override
    public @Nullable Object value() {
      return message.convertedKey();
    }

    @Override
    public @Nullable Schema valueSchema() {
      return message.keySchema();
    }

    @Override
    public @Nullable Object header(String name) {
      return message.header(name);
    }

    @Override
    public String topic() {
      return message.topic();
    }

    @Override
    public String part() {
      return "key";
    }
  }
}
