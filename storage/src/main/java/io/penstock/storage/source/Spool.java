package io.penstock.storage.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Copies of streams in temporary files, which not even a killed process leaves behind. */
public final class Spool {
  private Spool() {}

  /** The copy, at its start. Closing it frees its space. */
  public static FileChannel of(InputStream in) throws IOException {
    FileChannel file =
        FileChannel.open(
            Files.createTempFile("penstock-", ".spool"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try {
      in.transferTo(Channels.newOutputStream(file));
      return file.position(0);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }
}
