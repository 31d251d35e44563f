package io.penstock.connector.format;

import io.penstock.spi.config.Settings;
import io.penstock.spi.format.WriterProvider;

/** Structs, for any converter. */
public final class StructWriterProvider implements WriterProvider {
  @Override
  public String name() {
    return "connect";
  }

  @Override
  public Writers open(Settings settings) {
    return StructWriter::new;
  }
}
