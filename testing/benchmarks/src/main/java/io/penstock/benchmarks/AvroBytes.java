package io.penstock.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** The body of an Avro message, written value by value. */
public interface AvroBytes {
  void writeTo(Encoder out) throws IOException;

  static byte[] of(AvroBytes body) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    try {
      body.writeTo(EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
