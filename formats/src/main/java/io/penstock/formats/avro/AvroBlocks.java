package io.penstock.formats.avro;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.schema.DeclaredShapes;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;

/** Reads the blocks of an Avro container file, in which records follow each other with no frame. */
public final class AvroBlocks {
  private final SourceType record;
  private final AvroInput in = new AvroInput();
  private final AvroValues values = new AvroValues(in);
  private final Row row = new Row();

  /** Throws a {@link FatalException} unless the schema is that of a record. */
  public AvroBlocks(String schema) {
    record = AvroSchemas.compile(schema);
    if (record.form() != SourceType.Form.STRUCT) {
      throw new FatalException("The schema is not that of a record, so it has no fields.");
    }
    row.shape(new DeclaredShapes().of(record));
  }

  public Shape shape() {
    return row.shape();
  }

  public void open(byte[] block) {
    in.reset(block, 0, block.length);
  }

  /** The next record. After a {@link BadRowException} the rest of the block cannot be read. */
  public Row next() {
    values.readRow(record, row);
    return row;
  }

  public void expectEnd() {
    in.expectEnd();
  }
}
