package io.penstock.formats.protobuf;

import io.penstock.formats.registry.RegistryWriterProvider;
import io.penstock.formats.registry.SchemaNames;
import io.penstock.formats.registry.SchemaRegistry;
import io.penstock.formats.registry.SchemaType;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.TargetType;
import java.util.List;

/** Exports Protobuf. */
public final class ProtobufWriterProvider extends RegistryWriterProvider {
  public ProtobufWriterProvider() {
    super(SchemaType.PROTOBUF);
  }

  @Override
  protected RowWriter writer(Output output, List<TargetType> fields, SchemaRegistry registry) {
    String name = SchemaNames.fullNameOf(output);
    ProtobufSchemaBuilder schema = new ProtobufSchemaBuilder(registry.latest(output, name));
    byte[] prefix = registry.register(output, name, schema.build(output, fields));
    return new ProtobufWriter(prefix, fields, output.contents(), schema);
  }
}
