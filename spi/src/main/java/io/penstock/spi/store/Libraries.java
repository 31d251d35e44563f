package io.penstock.spi.store;

import io.penstock.spi.failure.FatalException;

/** The libraries that only the full archive has. */
public final class Libraries {
  private Libraries() {}

  public static void require(String library, String className) {
    try {
      Class.forName(className, false, Libraries.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw FatalException.ofSetting(
          StoreSettings.URL,
          library
              + " is not in this archive. Install penstock-kafka-connect-<version>-full.zip instead.");
    }
  }
}
