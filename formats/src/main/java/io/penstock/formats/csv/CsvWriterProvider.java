package io.penstock.formats.csv;

import io.penstock.spi.config.Settings;
import io.penstock.spi.format.WriterProvider;
import org.apache.kafka.common.config.ConfigDef;

/** One line of delimited text a message. */
public final class CsvWriterProvider implements WriterProvider {
  @Override
  public String name() {
    return CsvFormatProvider.NAME;
  }

  @Override
  public void define(ConfigDef definition) {
    CsvFormatProvider.defineSyntax(definition);
  }

  @Override
  public boolean hasSchemas() {
    return false;
  }

  @Override
  public boolean canNest() {
    return false;
  }

  @Override
  public Writers open(Settings settings) {
    CsvSyntax syntax = CsvFormatProvider.syntax(settings);
    return output -> new CsvWriter(syntax, output);
  }
}
