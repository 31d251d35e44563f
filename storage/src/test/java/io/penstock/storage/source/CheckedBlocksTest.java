package io.penstock.storage.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.snappy.SnappyHadoopStreams;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckedBlocksTest {
  @Test
  void aHadoopSnappyBlockThatIsCutAnywhereIsAnError() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new SnappyHadoopStreams().createOutputStream(packed)) {
      out.write(new byte[100]);
    }
    byte[] file = packed.toByteArray();

    assertThat(unpack(file, file.length)).hasSize(100);
    IntStream.range(1, file.length)
        .forEach(
            length ->
                assertThatThrownBy(() -> unpack(file, length), "cut at %d", length)
                    .isInstanceOf(IOException.class));
  }

  private static byte[] unpack(byte[] file, int length) throws IOException {
    BufferedInputStream in = new BufferedInputStream(new ByteArrayInputStream(file, 0, length));
    return new SnappyHadoopStreams()
        .createInputStream(CheckedBlocks.ofHadoopSnappy(in))
        .readAllBytes();
  }
}
