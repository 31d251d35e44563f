package io.penstock.loader.input;

import io.penstock.loader.heading.HeadingRules;
import io.penstock.storage.source.Compression;
import io.penstock.storage.source.CountedInput;
import io.penstock.storage.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * How files are read.
 *
 * @param compression null to go by the extension
 * @param skipLast the records at a text's end to skip; null to reject a last one of totals
 * @param chunkBytes null for a size that suits the source
 * @param splits whether several readers may share a file
 * @param trustsLastLine whether a pipe's last line is whole even if it has no line end
 */
public record FileRules(
    FileFormat format,
    @Nullable Compression compression,
    Charset encoding,
    HeadingRules heading,
    @Nullable Integer skipLast,
    boolean keepsBlankRows,
    int maxRecordBytes,
    @Nullable Integer chunkBytes,
    boolean splits,
    boolean trustsLastLine) {
  private static final int LOCAL_CHUNK_BYTES = 1 << 18;

  /** Each is a request. */
  private static final int REMOTE_CHUNK_BYTES = 4 << 20;

  Compression compressionOf(SourceFile file) {
    return compression != null ? compression : Compression.byExtension(file.fileName());
  }

  int chunkBytes(boolean isRequest) {
    return chunkBytes != null ? chunkBytes : isRequest ? REMOTE_CHUNK_BYTES : LOCAL_CHUNK_BYTES;
  }

  /** The file's bytes, decompressed and counted. */
  InputStream open(SourceFile file, LoadContext context) throws IOException {
    InputStream raw = new CountedInput(file.open(), context.readBytes()::add);
    try {
      return new CountedInput(compressionOf(file).open(raw), context.plainBytes()::add);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }
}
