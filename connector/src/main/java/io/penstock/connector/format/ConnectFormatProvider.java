package io.penstock.connector.format;

import io.penstock.spi.config.Settings;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.FormatProvider;

/** The structs and maps that any converter makes. */
public final class ConnectFormatProvider implements FormatProvider {
  @Override
  public String name() {
    return "connect";
  }

  @Override
  public Format open(Settings settings) {
    ReplacedNulls replacedNulls = ReplacedNulls.of(settings);
    return Format.selfDescribing(takesScalars -> new ConnectReader(replacedNulls, takesScalars));
  }
}
