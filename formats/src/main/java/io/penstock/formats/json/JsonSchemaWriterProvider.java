package io.penstock.formats.json;

import io.penstock.formats.registry.RegistryWriterProvider;
import io.penstock.formats.registry.SchemaNames;
import io.penstock.formats.registry.SchemaRegistry;
import io.penstock.formats.registry.SchemaType;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.TypeKind;
import java.util.List;

/** Exports JSON with a JSON Schema. */
public final class JsonSchemaWriterProvider extends RegistryWriterProvider {
  public JsonSchemaWriterProvider() {
    super(SchemaType.JSON);
  }

  @Override
  protected RowWriter writer(Output output, List<TargetType> fields, SchemaRegistry registry) {
    String name = SchemaNames.fullNameOf(output);
    byte[] prefix = registry.register(output, name, JsonSchemaBuilder.build(name, fields));
    return new JsonRowWriter(output, prefix, JsonSchemaWriterProvider::requireValid);
  }

  /** Refuses a value for which the schema has no place. */
  private static void requireValid(TargetType target, Value value) {
    if (target.type().kind() == TypeKind.JSON || !target.isPresent(value)) {
      return;
    }
    if (target.carrier() == Carrier.DECIMAL && value.kind() == ValueKind.DOUBLE) {
      // Readers would take its text for the base64 of a number.
      throw new BadRowException("this format's decimals cannot be infinite or NaN");
    }
    List<TargetType> parts = target.children();
    boolean isList = target.carrier() == Carrier.LIST;
    for (int i = isList ? 0 : 1; !parts.isEmpty() && i < value.size(); i += isList ? 1 : 2) {
      requireValid(
          parts.get(target.carrier() == Carrier.STRUCT ? i / 2 : parts.size() - 1), value.child(i));
    }
  }
}
