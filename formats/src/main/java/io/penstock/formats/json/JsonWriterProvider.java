package io.penstock.formats.json;

import io.penstock.spi.config.Settings;
import io.penstock.spi.format.WriterProvider;

/** One plain JSON object a message. */
public final class JsonWriterProvider implements WriterProvider {
  @Override
  public String name() {
    return JsonFormatProvider.NAME;
  }

  @Override
  public boolean hasSchemas() {
    return false;
  }

  @Override
  public Writers open(Settings settings) {
    return JsonRowWriter::new;
  }
}
