package io.penstock.formats.avro;

import io.penstock.formats.registry.RegistryWriterProvider;
import io.penstock.formats.registry.SchemaNames;
import io.penstock.formats.registry.SchemaRegistry;
import io.penstock.formats.registry.SchemaType;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.TargetType;
import java.util.List;

/** Exports Avro. */
public final class AvroWriterProvider extends RegistryWriterProvider {
  public AvroWriterProvider() {
    super(SchemaType.AVRO);
  }

  @Override
  protected RowWriter writer(Output output, List<TargetType> fields, SchemaRegistry registry) {
    String schema = AvroSchemaBuilder.build(output, fields).toString();
    byte[] prefix = registry.register(output, SchemaNames.fullNameOf(output), schema);
    return new AvroWriter(prefix, fields, output.contents());
  }
}
