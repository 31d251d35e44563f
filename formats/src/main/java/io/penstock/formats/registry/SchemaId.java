package io.penstock.formats.registry;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.MessageBytes;
import io.penstock.spi.format.Payload;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which schema a message was written with: the byte 0 and a four-byte number, or the byte 1 and a
 * GUID. It stands before the body or in a header.
 *
 * @param low the number, or the lower half of the GUID
 */
public record SchemaId(boolean isGuid, long high, long low) {
  private static final String HEADER = "__value_schema_id";
  private static final String KEY_HEADER = "__key_schema_id";
  private static final int NUMBER_LENGTH = 1 + Integer.BYTES;
  private static final int GUID_LENGTH = 1 + 2 * Long.BYTES;

  /** The header that holds the id, or null if the id must be the message's prefix. */
  public static byte @Nullable [] header(Payload payload) {
    String name = payload.part().equals("key") ? KEY_HEADER : HEADER;
    Object header = payload.header(name);
    if (header == null || header instanceof byte[]) {
      return (byte[]) header;
    }
    throw new FatalException(
        "The header "
            + name
            + " names the schema, but the header converter has changed its bytes."
            + " Set header.converter="
            + MessageBytes.RAW_CONVERTER);
  }

  /** Reads the id at the start of a message or header. */
  public static SchemaId read(byte[] bytes) {
    ByteBuffer prefix = ByteBuffer.wrap(bytes);
    if (bytes.length >= NUMBER_LENGTH && bytes[0] == 0) {
      return new SchemaId(false, 0, prefix.getInt(1));
    }
    if (bytes.length >= GUID_LENGTH && bytes[0] == 1) {
      return new SchemaId(true, prefix.getLong(1), prefix.getLong(1 + Long.BYTES));
    }
    throw new BadRowException(
        "no schema id starts the message or fills its header, so it is not in Confluent's wire format");
  }

  /** The number of bytes that it takes. */
  public int length() {
    return isGuid ? GUID_LENGTH : NUMBER_LENGTH;
  }

  String path() {
    return (isGuid ? "/schemas/guids/" : "/schemas/ids/") + this;
  }

  @Override
  public String toString() {
    return isGuid ? new UUID(high, low).toString() : Long.toString(low);
  }
}
