package io.penstock.exporter.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.exporter.ExportSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.WriterProvider;
import io.penstock.spi.row.Row;
import io.penstock.spi.type.TypeName;

/** Writes the keys of one table's changes in one format. One thread uses it. */
final class KeyWriter {
  private final RowImage image;
  private final RowWriter writer;
  private final Row key = new Row();

  KeyWriter(String topic, RowImage image, boolean isEvent, WriterProvider.Writers format) {
    this.image = image;
    TypeName name = isEvent ? new TypeName(topic + ".Key", null) : null;
    writer = format.writer(new Output(topic, true, name, image.fields(), image.contents(0)));
    key.ensureSlots(image.size());
  }

  /** Whether the log holds this row's whole key. */
  boolean canWrite(Row row) {
    return image.absentIn(row) == null;
  }

  Object write(Row row) {
    String absent = image.absentIn(row);
    if (absent != null) {
      throw new BadRowException(
          absent,
          Reason.plain(
              "the log does not hold this part of the record's key. Choose "
                  + ExportSettings.KEY_COLUMNS
                  + " that are in the table's replica identity, and use REPLICA IDENTITY FULL for later changes"));
    }
    image.fillOld(row, key, 0);
    return writer.write(key);
  }

  /** The key in a format of text. */
  String text(Row row) {
    return new String((byte[]) write(row), UTF_8);
  }
}
