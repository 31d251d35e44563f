package io.penstock.benchmarks.store;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.penstock.benchmarks.Input;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.jspecify.annotations.Nullable;

/**
 * One task's share of a job, written with parquet-avro. As a careful user would, it reuses its
 * record, its decoder and Hadoop's settings, and gives smaller buffers to many open files.
 */
final class ParquetPeer {
  private static final int FRAME_BYTES = 5;
  private static final long MEMORY_BYTES = 1 << 30;
  private static final Configuration HADOOP = new Configuration();
  private static final JsonFactory JSON = new JsonFactory();

  private final ParquetJob job;
  private final int task;
  private final Path folder;
  private final Schema schema;
  private final GenericDatumReader<GenericRecord> reader;
  private final GenericRecord record;
  private @Nullable BinaryDecoder decoder;

  ParquetPeer(ParquetJob job, int task, Path folder) {
    this.job = job;
    this.task = task;
    this.folder = folder;
    schema = job.rows().schema();
    reader = new GenericDatumReader<>(schema);
    record = new GenericData.Record(schema);
  }

  void write(List<byte[]> messages) throws IOException {
    ParquetJob.Spread spread = job.spread();
    List<@Nullable ParquetWriter<GenericRecord>> writers =
        new ArrayList<>(Collections.nCopies(spread.tables() * spread.folders(), null));
    for (int copy = 0; copy < job.copies(); copy++) {
      for (int i = 0; i < messages.size(); i++) {
        if (decode(messages.get(i))) {
          int file =
              spread.folders() > 1
                  ? (Integer) record.get(schema.getFields().size() - 1)
                  : spread.tables() > 1 ? spread.sourceOf(task, i) % spread.tables() : 0;
          ParquetWriter<GenericRecord> writer = writers.get(file);
          if (writer == null) {
            writer = open(file, writers.size());
            writers.set(file, writer);
          }
          writer.write(record);
        }
      }
    }
    for (ParquetWriter<GenericRecord> writer : writers) {
      if (writer != null) {
        writer.close();
      }
    }
  }

  /** Returns false for a message that is cut short. */
  private boolean decode(byte[] message) throws IOException {
    if (job.rows().input() == Input.JSON) {
      parse(message);
      return true;
    }
    decoder =
        DecoderFactory.get()
            .binaryDecoder(message, FRAME_BYTES, message.length - FRAME_BYTES, decoder);
    try {
      reader.read(record, decoder);
      return true;
    } catch (EOFException cutShort) {
      return false;
    }
  }

  /** For flat objects that have every field. */
  private void parse(byte[] message) throws IOException {
    try (JsonParser json = JSON.createParser(message)) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        Schema.Field field = schema.getField(name);
        Schema type = field.schema().getTypes().get(1);
        record.put(
            field.pos(), json.nextToken() == JsonToken.VALUE_NULL ? null : valueOf(json, type));
      }
    }
  }

  private static Object valueOf(JsonParser json, Schema type) throws IOException {
    return switch (type.getType()) {
      case INT -> (Object) json.getIntValue();
      case DOUBLE -> (Object) json.getDoubleValue();
      case LONG ->
          (Object)
              (type.getLogicalType() == null
                  ? json.getLongValue()
                  : Instant.parse(json.getText()).toEpochMilli());
      default -> json.getText();
    };
  }

  private ParquetWriter<GenericRecord> open(int file, int files) throws IOException {
    Path place = folder.resolve(job.spread().tableOf(file));
    Schema inFile = schema;
    if (job.spread().folders() > 1) {
      place = place.resolve(ParquetJob.PARTITION_COLUMN + "=" + file);
      inFile = withoutLastField(schema);
    }
    long rowGroupBytes = Math.min(ParquetWriter.DEFAULT_BLOCK_SIZE, MEMORY_BYTES / files);
    return AvroParquetWriter.<GenericRecord>builder(
            new LocalOutputFile(Files.createDirectories(place).resolve(task + ".parquet")))
        .withConf(HADOOP)
        .withSchema(inFile)
        .withCompressionCodec(job.codec())
        .withRowGroupSize(rowGroupBytes)
        .withPageSize((int) Math.min(ParquetWriter.DEFAULT_PAGE_SIZE, rowGroupBytes / 8))
        .build();
  }

  private static Schema withoutLastField(Schema record) {
    return Schema.createRecord(
        record.getName(),
        null,
        null,
        false,
        record.getFields().stream()
            .limit(record.getFields().size() - 1)
            .map(field -> new Schema.Field(field, field.schema()))
            .toList());
  }
}
