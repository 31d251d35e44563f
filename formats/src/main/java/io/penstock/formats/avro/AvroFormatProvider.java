package io.penstock.formats.avro;

import io.penstock.formats.registry.RegistrySettings;
import io.penstock.formats.registry.SchemaRegistry;
import io.penstock.spi.config.Settings;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.FormatProvider;
import org.apache.kafka.common.config.ConfigDef;

/** Avro in Confluent's wire format, with schemas from a registry. */
public final class AvroFormatProvider implements FormatProvider {
  static final String NAME = "avro";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void define(ConfigDef definition) {
    RegistrySettings.define(definition);
  }

  @Override
  public Format open(Settings settings) {
    SchemaRegistry registry = new SchemaRegistry(settings);
    return Format.selfDescribing(takesScalars -> new AvroReader(registry, takesScalars));
  }
}
