package io.penstock.operations.sink;

import io.penstock.connector.sink.Partitions;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.MessageBytes;
import io.penstock.spi.offset.SourceId;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** Does what a worker does before it hands a record to the sink: converts and transforms it. */
public final class RecordConverter {
  private static final String DEFAULT_HEADER_CONVERTER =
      "org.apache.kafka.connect.storage.SimpleHeaderConverter";

  private final Map<String, String> settings;
  private final Plugins plugins;
  private final Predicate<String> hasOnePartition;
  private final Converter values;

  /** Null if only the worker knows it. That matters only if a key is used. */
  private final @Nullable Converter keys;

  private final HeaderConverter headers;
  private final List<UnaryOperator<SinkRecord>> transforms;
  private final Map<TopicPartition, SourceId> sources = new HashMap<>();

  RecordConverter(
      Map<String, String> settings, Plugins plugins, Predicate<String> hasOnePartition) {
    this.settings = settings;
    this.plugins = plugins;
    this.hasOnePartition = hasOnePartition;
    transforms =
        Stream.of(setting("transforms").split(","))
            .filter(alias -> !alias.isBlank())
            .map(alias -> transform("transforms." + alias.trim()))
            .toList();
    Converter ofValues = converter("value");
    if (ofValues == null) {
      throw unknownConverter("value");
    }
    values = ofValues;
    keys = converter("key");
    if (keys == null && !transforms.isEmpty()) {
      throw unknownConverter("key");
    }
    Map<String, String> ofHeaders = under("header.converter");
    ofHeaders.put("converter.type", "header");
    headers =
        plugins.create(
            "header.converter",
            settings.getOrDefault("header.converter", DEFAULT_HEADER_CONVERTER).trim(),
            HeaderConverter.class,
            converter -> converter.configure(ofHeaders));
  }

  /**
   * Converts a record.
   *
   * @return null if a transform drops it
   * @throws BadRowException if a converter or a transform fails on it
   */
  public @Nullable TopicMessage convert(ConsumerRecord<byte[], byte[]> raw, boolean followsGap) {
    SinkRecord record;
    try {
      record = plugins.<@Nullable SinkRecord>call(() -> transformed(converted(raw)));
    } catch (LinkageError e) {
      throw new FatalException(
          "A converter or a transform lacks a class (%s). Give all its jars with --plugin-path."
              .formatted(e),
          e);
    } catch (RuntimeException e) {
      if (isOutage(e)) {
        throw new FatalException(
            Reason.of("A converter or a transform cannot be used: %s", Reason.from(e)), e);
      }
      throw new BadRowException(
          Reason.of(
              "Record %s-%s@%s cannot load: a converter or a transform failed: %s",
              raw.topic(), raw.partition(), raw.offset(), Reason.from(e)));
    }
    if (record == null) {
      return null;
    }
    return new TopicMessage(
        sources.computeIfAbsent(
            new TopicPartition(raw.topic(), raw.partition()), Partitions::sourceOf),
        raw,
        record,
        keys != null || raw.key() == null,
        hasOnePartition.test(raw.topic()),
        followsGap);
  }

  static FatalException unknownConverter(String part) {
    return new FatalException(
        "The connector leaves %1$s.converter to its worker, whose settings cannot be seen. Give --set %1$s.converter=CLASS, and that converter's own settings."
            .formatted(part));
  }

  /** A registry that is away would otherwise make every record look bad. */
  private static boolean isOutage(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof RetriableException
        || failure instanceof SocketException
        || failure instanceof SocketTimeoutException
        || failure instanceof UnknownHostException
        || failure instanceof SSLException
        || (cause != null && isOutage(cause));
  }

  private @Nullable SinkRecord transformed(SinkRecord converted) {
    SinkRecord record = converted;
    for (int i = 0; record != null && i < transforms.size(); i++) {
      record = transforms.get(i).apply(record);
    }
    return record;
  }

  private SinkRecord converted(ConsumerRecord<byte[], byte[]> raw) {
    SchemaAndValue key =
        keys == null
            ? SchemaAndValue.NULL
            : keys.toConnectData(raw.topic(), raw.headers(), raw.key());
    SchemaAndValue value = values.toConnectData(raw.topic(), raw.headers(), raw.value());
    ConnectHeaders converted = new ConnectHeaders();
    for (Header header : raw.headers()) {
      converted.add(
          header.key(), headers.toConnectHeader(raw.topic(), header.key(), header.value()));
    }
    return new SinkRecord(
        raw.topic(),
        raw.partition(),
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        raw.offset(),
        raw.timestamp() < 0 ? null : raw.timestamp(),
        raw.timestampType(),
        converted);
  }

  private @Nullable Converter converter(String part) {
    String key = part + ".converter";
    // A format parses the record's own bytes, whichever converter hands them over.
    boolean parsesBytes = !List.of("", "connect").contains(setting(part + ".format"));
    String className =
        setting(key).isEmpty() && parsesBytes ? MessageBytes.RAW_CONVERTER : setting(key);
    return className.isEmpty()
        ? null
        : plugins.create(
            key,
            className,
            Converter.class,
            converter -> converter.configure(under(key), part.equals("key")));
  }

  @SuppressWarnings("unchecked") // Connect's transforms take any kind of record.
  private UnaryOperator<SinkRecord> transform(String prefix) {
    Transformation<SinkRecord> transform = configured(prefix, Transformation.class);
    String alias = setting(prefix + ".predicate");
    if (alias.isEmpty()) {
      return transform::apply;
    }
    org.apache.kafka.connect.transforms.predicates.Predicate<SinkRecord> predicate =
        configured(
            "predicates." + alias, org.apache.kafka.connect.transforms.predicates.Predicate.class);
    boolean negates = Boolean.parseBoolean(setting(prefix + ".negate"));
    return record -> predicate.test(record) != negates ? transform.apply(record) : record;
  }

  private <T extends Configurable> T configured(String prefix, Class<T> type) {
    String key = prefix + ".type";
    return plugins.create(key, setting(key), type, plugin -> plugin.configure(under(prefix)));
  }

  private Map<String, String> under(String prefix) {
    return new HashMap<>(Utils.entriesWithPrefix(settings, prefix + "."));
  }

  private String setting(String key) {
    return settings.getOrDefault(key, "").trim();
  }
}
