package io.penstock.storage.filesystem;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A file that is being written where readers do not look. */
public interface StagedFile {
  /** It needs no buffer around it, and is not to be closed. */
  OutputStream stream();

  /** Makes the bytes durable, and returns the receipt that publishing them takes. */
  List<String> finish() throws IOException;

  /** Removes it, finished or not. */
  void abandon() throws IOException;
}
