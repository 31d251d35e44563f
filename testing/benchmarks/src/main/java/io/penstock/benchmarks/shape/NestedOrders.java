package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.AvroBytes;
import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.avro.io.Encoder;

/** Avro orders with a record in them, and a list of records that each have a list. */
public final class NestedOrders {
  public static final String SCHEMA =
      """
      {"type": "record", "name": "Order", "fields": [
        {"name": "id", "type": "long"},
        {"name": "user", "type": {"type": "record", "name": "User", "fields": [
          {"name": "id", "type": "int"},
          {"name": "name", "type": ["null", "string"]}]}},
        {"name": "items", "type": {"type": "array", "items": {"type": "record", "name": "Item", "fields": [
          {"name": "sku", "type": "string"},
          {"name": "price", "type": "double"},
          {"name": "tags", "type": {"type": "array", "items": "string"}}]}}},
        {"name": "gift", "type": "boolean"}]}
      """;

  private NestedOrders() {}

  public static byte[] encode(long id) {
    SplittableRandom random = new SplittableRandom(id);
    AvroBytes tag = out -> out.writeString("tag-" + random.nextInt(20));
    AvroBytes item =
        out -> {
          out.writeString("sku-" + random.nextInt(1_000_000));
          out.writeDouble(random.nextInt(10_000) / 100.0);
          writeList(random.nextInt(4), tag, out);
        };
    return AvroBytes.of(
        out -> {
          out.writeLong(id);
          out.writeInt(random.nextInt(100_000));
          boolean named = random.nextInt(10) > 0;
          out.writeIndex(named ? 1 : 0);
          if (named) {
            out.writeString("user " + random.nextInt(100_000));
          }
          writeList(random.nextInt(7), item, out);
          out.writeBoolean(random.nextBoolean());
        });
  }

  private static void writeList(int size, AvroBytes element, Encoder out) throws IOException {
    out.writeArrayStart();
    out.setItemCount(size);
    for (int i = 0; i < size; i++) {
      out.startItem();
      element.writeTo(out);
    }
    out.writeArrayEnd();
  }
}
