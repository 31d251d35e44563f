package io.penstock.stores.clickhouse.http;

import io.penstock.spi.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The bytes of a request, in the pieces in which they were made, none of them empty. */
public final class RequestBody {
  private final List<ByteBuffer> pieces = new ArrayList<>();
  private long size;
  private long rawSize;

  /** Appends bytes that had this size before any compression. */
  public RequestBody add(ByteBuffer piece, long rawBytes) {
    pieces.add(piece);
    size += piece.limit();
    rawSize += rawBytes;
    return this;
  }

  public RequestBody add(ByteBuffer piece) {
    return add(piece, piece.limit());
  }

  public RequestBody add(ByteSink bytes) {
    return add(ByteBuffer.wrap(bytes.array(), 0, bytes.size()));
  }

  public RequestBody add(RequestBody other) {
    pieces.addAll(other.pieces);
    size += other.size;
    rawSize += other.rawSize;
    return this;
  }

  public List<ByteBuffer> pieces() {
    return pieces;
  }

  public long size() {
    return size;
  }

  public long rawSize() {
    return rawSize;
  }

  /** Sends all but the last byte, and that only if the check does not throw. */
  void writeTo(OutputStream out, Runnable progress, Runnable lastCheck) throws IOException {
    ByteBuffer last = pieces.get(pieces.size() - 1);
    for (ByteBuffer piece : pieces.subList(0, pieces.size() - 1)) {
      out.write(piece.array(), piece.arrayOffset(), piece.limit());
      progress.run();
    }
    out.write(last.array(), last.arrayOffset(), last.limit() - 1);
    out.flush();
    lastCheck.run();
    out.write(last.get(last.limit() - 1));
    out.flush();
  }
}
