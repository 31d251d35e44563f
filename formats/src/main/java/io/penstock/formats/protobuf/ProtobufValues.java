package io.penstock.formats.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.format.schema.UnionValues;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Decodes messages straight into slots. Strings and bytes are slices, so no length allocates
 * anything. It belongs to one thread.
 *
 * <p>A nested message may come in several pieces, which Protobuf merges. So its slot first holds
 * its bytes, and those are decoded when the message around it has ended.
 */
final class ProtobufValues {
  private static final int[] NO_ONE_OFS = {};
  private static final byte[] NO_BYTES = {};

  private final UnknownNumbers unknown;
  private final UnionValues documents = new UnionValues();

  /** For each depth, the slots of the message that is being read there. */
  private final Value[][] slots = new Value[Value.MAX_DEPTH + 1][0];

  /** For each depth, room for the fields of a well-known type or of a map's entry. */
  private final Map<Integer, Row> scratch = new HashMap<>();

  private int valuesLeft;
  private int impliedBytesLeft;

  ProtobufValues(UnknownNumbers unknown) {
    this.unknown = unknown;
  }

  void readRow(MessageLayout type, byte[] bytes, int from, Row row) {
    valuesLeft = Value.MAX_NESTED;
    impliedBytesLeft = Value.MAX_IMPLIED_BYTES;
    readFields(type, bytes, from, bytes.length - from, slotsOf(row, type, 0), 0);
  }

  void release() {
    scratch.clear();
    Arrays.fill(slots, new Value[0]);
  }

  static BadRowException malformed(Reason why) {
    return new BadRowException(Reason.of("not valid Protobuf for its schema: %s", why));
  }

  private void readFields(
      MessageLayout type, byte[] bytes, int from, int length, Value[] into, int depth) {
    FieldLayout[] fields = type.fields;
    for (int i = 0; i < fields.length; i++) {
      into[i].setAbsent();
    }
    int[] chosen = type.oneOfs == 0 ? NO_ONE_OFS : new int[type.oneOfs];
    CodedInputStream in = CodedInputStream.newInstance(bytes, from, length);
    int index = MessageLayout.UNKNOWN;
    try {
      while (!in.isAtEnd()) {
        index = MessageLayout.UNKNOWN;
        int tag = in.readTag();
        index = type.indexOf(WireFormat.getTagFieldNumber(tag));
        if (index == MessageLayout.UNKNOWN) {
          unknown.read(in, tag, depth == 0 ? "" : type.descriptor.getName());
          continue;
        }
        FieldLayout field = fields[index];
        if (field.oneOf != FieldLayout.NO_ONE_OF) {
          choose(chosen, field.oneOf, index, into);
        }
        readField(field, tag, in, bytes, from, into[index], depth);
      }
      for (index = 0; index < fields.length; index++) {
        if (fields[index].holdsMessages || into[index].kind() == ValueKind.ABSENT) {
          complete(fields[index], into[index], depth);
        }
      }
    } catch (IOException e) {
      throw placed(
          malformed(Reason.plain("it is cut short, or a tag or a length is wrong")),
          type,
          index,
          depth);
    } catch (BadRowException e) {
      throw placed(e, type, index, depth);
    }
  }

  private static BadRowException placed(
      BadRowException fault, MessageLayout type, int index, int depth) {
    return depth == 0 && index != MessageLayout.UNKNOWN
        ? fault.inColumn(type.fields[index].name)
        : fault;
  }

  /** The last member of a oneof to be written wins. Zero stands for none so far. */
  private static void choose(int[] chosen, int oneOf, int index, Value[] slots) {
    int earlier = chosen[oneOf] - 1;
    if (earlier >= 0 && earlier != index) {
      slots[earlier].setAbsent();
    }
    chosen[oneOf] = index + 1;
  }

  private void readField(
      FieldLayout field,
      int tag,
      CodedInputStream in,
      byte[] bytes,
      int from,
      Value into,
      int depth)
      throws IOException {
    if (field.isRepeated && into.kind() == ValueKind.ABSENT) {
      startRepeated(field, into, depth);
    }
    if (WireFormat.getTagWireType(tag) != field.wireType) {
      readPacked(field, tag, in, into);
    } else if (!field.holdsMessages) {
      readScalar(field, in, bytes, from, field.isRepeated ? addChild(into) : into);
    } else {
      boolean isGroup = field.wireType == WireFormat.WIRETYPE_START_GROUP;
      int length = isGroup ? 0 : in.readRawVarint32();
      int start = from + in.getTotalBytesRead();
      if (isGroup) {
        in.skipField(tag);
        int endTag = CodedOutputStream.computeUInt32SizeNoTag(tag);
        length = from + in.getTotalBytesRead() - endTag - start;
      } else {
        in.skipRawBytes(length);
      }
      if (field.isMap) {
        readEntry(field.message(), bytes, start, length, into, depth + 1);
      } else if (field.isRepeated) {
        readMember(field, bytes, start, length, addChild(into), depth + 2);
      } else if (into.kind() == ValueKind.ABSENT) {
        into.setSlice(ValueKind.BYTES, bytes, start, length);
      } else {
        appendPiece(bytes, start, length, into);
      }
    }
  }

  private void readPacked(FieldLayout field, int tag, CodedInputStream in, Value list)
      throws IOException {
    if (!field.descriptor.isPackable()
        || WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
      throw malformed(
          Reason.plain(
              "field %s has the wrong wire type for %s"
                  .formatted(
                      field.descriptor.getNumber(), field.type.name().toLowerCase(Locale.ROOT))));
    }
    int outerLimit = in.pushLimit(in.readRawVarint32());
    while (!in.isAtEnd()) {
      readScalar(field, in, NO_BYTES, 0, addChild(list));
    }
    in.popLimit(outerLimit);
  }

  private void readScalar(
      FieldLayout field, CodedInputStream in, byte[] bytes, int from, Value into)
      throws IOException {
    switch (field.type) {
      case INT32 -> into.setLong(in.readInt32());
      case INT64, UINT64 -> into.setLong(in.readInt64());
      case UINT32 -> into.setLong(Integer.toUnsignedLong(in.readUInt32()));
      case SINT32 -> into.setLong(in.readSInt32());
      case SINT64 -> into.setLong(in.readSInt64());
      case FIXED32 -> into.setLong(Integer.toUnsignedLong(in.readFixed32()));
      case SFIXED32 -> into.setLong(in.readSFixed32());
      case FIXED64, SFIXED64 -> into.setLong(in.readFixed64());
      case FLOAT -> into.setFloat(in.readFloat());
      case DOUBLE -> into.setDouble(in.readDouble());
      case BOOL -> into.setBoolean(in.readBool());
      case ENUM -> {
        field.setSymbol(in.readEnum(), into);
        imply(into.length());
      }
      case STRING, BYTES, MESSAGE, GROUP -> {
        int length = in.readRawVarint32();
        ValueKind kind = field.form == Form.STRING ? ValueKind.TEXT : ValueKind.BYTES;
        into.setSlice(kind, bytes, from + in.getTotalBytesRead(), length);
        in.skipRawBytes(length);
      }
    }
    interpret(field, into);
  }

  private void interpret(FieldLayout field, Value plain) {
    if (field.logical != null) {
      field.logical.apply(plain);
      imply(field.logical.paddedBytes());
    }
  }

  /** Gives a field that was left out its value, and decodes what had to wait for the end. */
  private void complete(FieldLayout field, Value value, int depth) {
    if (value.kind() != ValueKind.ABSENT) {
      if (field.isMap) {
        MapEntries.keepLastOfEachKey(value);
      } else if (!field.isRepeated) {
        readMember(field, value.bytes(), value.offset(), value.length(), value, depth + 1);
      }
    } else if (field.isNullable) {
      value.setNull();
    } else if (field.isRepeated) {
      startRepeated(field, value, depth);
    } else if (field.descriptor.isRequired()) {
      throw malformed(Reason.plain("the required field " + field.name + " is missing"));
    } else if (field.holdsMessages) {
      readMember(field, NO_BYTES, 0, 0, value, depth + 1);
    } else {
      value.copyFrom(field.fallback());
      imply(field.fallback().length());
      interpret(field, value);
    }
  }

  private void readMember(
      FieldLayout field, byte[] bytes, int from, int length, Value into, int depth) {
    readMessage(field.message(), bytes, from, length, into, depth);
    interpret(field, into);
  }

  private void readMessage(
      MessageLayout type, byte[] bytes, int from, int length, Value into, int depth) {
    if (depth >= Value.MAX_DEPTH) {
      throw Value.tooDeep();
    }
    if (type.wellKnown != null) {
      Value[] parts = scratchSlots(type, depth);
      readFields(type, bytes, from, length, parts, depth);
      type.wellKnown.combine(parts, into);
      if (type.wellKnown == WellKnownType.JSON) {
        documents.close(into);
      }
      return;
    }
    into.setMap();
    imply(type.nameBytes);
    Value[] members = slotsAt(depth, type);
    for (int i = 0; i < type.fields.length; i++) {
      addChild(into).setSlice(ValueKind.TEXT, type.fields[i].utf8Name);
      members[i] = addChild(into);
    }
    readFields(type, bytes, from, length, members, depth);
  }

  private void readEntry(
      MessageLayout entry, byte[] bytes, int from, int length, Value map, int depth) {
    Value[] parts = slotsAt(depth, entry);
    parts[0] = addChild(map);
    parts[1] = addChild(map);
    readFields(entry, bytes, from, length, parts, depth);
  }

  /** The pieces of a message, one after the other, are the merged message. */
  private void appendPiece(byte[] bytes, int from, int length, Value message) throws IOException {
    CodedInputStream.newInstance(bytes, from, length).skipMessage();
    byte[] joined = message.bytes();
    int size = message.length();
    if (joined == bytes) {
      CodedInputStream.newInstance(bytes, message.offset(), size).skipMessage();
    }
    if (joined == bytes || joined.length < size + length) {
      imply(size + length);
      joined = new byte[2 * (size + length)];
      System.arraycopy(message.bytes(), message.offset(), joined, 0, size);
    }
    System.arraycopy(bytes, from, joined, size, length);
    message.setSlice(ValueKind.BYTES, joined, 0, size + length);
  }

  private static void startRepeated(FieldLayout field, Value into, int depth) {
    if (depth + 1 >= Value.MAX_DEPTH) {
      throw Value.tooDeep();
    }
    if (field.isMap) {
      into.setMap();
    } else {
      into.setList();
    }
  }

  private Value[] scratchSlots(MessageLayout type, int depth) {
    Row row = scratch.computeIfAbsent(depth, unused -> new Row());
    row.ensureSlots(type.fields.length);
    return slotsOf(row, type, depth);
  }

  private Value[] slotsOf(Row row, MessageLayout type, int depth) {
    Value[] found = slotsAt(depth, type);
    for (int i = 0; i < type.fields.length; i++) {
      found[i] = row.value(i);
    }
    return found;
  }

  private Value[] slotsAt(int depth, MessageLayout type) {
    if (slots[depth].length < type.fields.length) {
      slots[depth] = new Value[type.fields.length];
    }
    return slots[depth];
  }

  private Value addChild(Value parent) {
    if (--valuesLeft < 0) {
      throw Value.tooManyNested();
    }
    return parent.addChild();
  }

  private void imply(int bytes) {
    impliedBytesLeft -= bytes;
    if (impliedBytesLeft < 0) {
      throw Value.tooMuchImplied();
    }
  }
}
