package io.penstock.formats.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import io.penstock.formats.registry.SchemaNames;
import io.penstock.spi.format.schema.LogicalType;
import io.penstock.spi.format.schema.LogicalType.Encoding;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field of a message, made ready for decoding. It belongs to one thread. */
final class FieldLayout {
  static final int NO_ONE_OF = -1;

  private static final LogicalType UINT32 = LogicalType.of(Encoding.TEXT, DataType.unsigned(32));
  private static final LogicalType UINT64 =
      LogicalType.of(Encoding.UNSIGNED, DataType.unsigned(64));

  final FieldDescriptor descriptor;
  final FieldDescriptor.Type type;
  final Map<String, String> parameters;
  final String name;
  final byte[] utf8Name;
  final int wireType;
  final int oneOf;
  final boolean isRepeated;
  final boolean isMap;
  final boolean holdsMessages;

  /** Whether it is null if left out. Otherwise it has a default, or is required. */
  final boolean isNullable;

  /** The form and the meaning of each value. */
  final Form form;

  final @Nullable LogicalType logical;

  private final Map<Descriptor, MessageLayout> known;
  private final Map<Integer, byte[]> symbols = new HashMap<>();
  private final Value fallback = new Value();
  private @Nullable MessageLayout message;

  FieldLayout(FieldDescriptor descriptor, Map<Descriptor, MessageLayout> known) {
    this.descriptor = descriptor;
    this.known = known;
    type = descriptor.getType();
    parameters = FieldParameters.of(descriptor);
    name = parameters.getOrDefault(SchemaNames.REAL_NAME, descriptor.getName());
    utf8Name = name.getBytes(UTF_8);
    wireType = descriptor.getLiteType().getWireType();
    OneofDescriptor group = descriptor.getRealContainingOneof();
    oneOf = group == null ? NO_ONE_OF : group.getIndex();
    isRepeated = descriptor.isRepeated();
    isMap = descriptor.isMapField() && descriptor.getMessageType().getFields().size() == 2;
    holdsMessages = descriptor.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
    boolean isInEntry = descriptor.getContainingType().getOptions().getMapEntry();
    isNullable =
        group != null
            || (descriptor.hasPresence()
                && !descriptor.isRequired()
                && !descriptor.hasDefaultValue()
                && !isInEntry);
    form = form();
    logical = logical();
    if (type == FieldDescriptor.Type.ENUM) {
      for (EnumValueDescriptor symbol : descriptor.getEnumType().getValues()) {
        symbols.putIfAbsent(symbol.getNumber(), symbol.getName().getBytes(UTF_8));
      }
    }
    if (!isRepeated && !holdsMessages) {
      setFallback(descriptor.getDefaultValue());
    }
  }

  MessageLayout message() {
    if (message == null) {
      message = MessageLayout.of(descriptor.getMessageType(), known);
    }
    return message;
  }

  /** A number that the enum lacks is spelled as that number. */
  void setSymbol(int number, Value into) {
    byte[] symbol = symbols.get(number);
    into.setSlice(
        ValueKind.TEXT, symbol != null ? symbol : Integer.toString(number).getBytes(UTF_8));
  }

  /** The plain value of a scalar that is left out and is not nullable. */
  Value fallback() {
    return fallback;
  }

  private void setFallback(Object value) {
    switch (descriptor.getJavaType()) {
      case INT ->
          fallback.setLong(
              isUnsigned() ? Integer.toUnsignedLong((Integer) value) : (Integer) value);
      case LONG -> fallback.setLong((Long) value);
      case FLOAT -> fallback.setFloat((Float) value);
      case DOUBLE -> fallback.setDouble((Double) value);
      case BOOLEAN -> fallback.setBoolean((Boolean) value);
      case STRING -> fallback.setSlice(ValueKind.TEXT, ((String) value).getBytes(UTF_8));
      case BYTE_STRING -> fallback.setSlice(ValueKind.BYTES, ((ByteString) value).toByteArray());
      case ENUM -> setSymbol(((EnumValueDescriptor) value).getNumber(), fallback);
      case MESSAGE -> fallback.setNull();
    }
  }

  private boolean isUnsigned() {
    return switch (type) {
      case UINT32, FIXED32, UINT64, FIXED64 -> true;
      default -> false;
    };
  }

  private Form form() {
    return switch (descriptor.getJavaType()) {
      case INT -> Form.ofInt(parameters.getOrDefault("connect.type", ""));
      case LONG -> Form.INT64;
      case FLOAT -> Form.FLOAT32;
      case DOUBLE -> Form.FLOAT64;
      case BOOLEAN -> Form.BOOLEAN;
      case STRING, ENUM -> Form.STRING;
      case BYTE_STRING -> Form.BYTES;
      case MESSAGE -> Form.STRUCT;
    };
  }

  private @Nullable LogicalType logical() {
    if (isUnsigned()) {
      return form == Form.INT64 ? UINT64 : UINT32;
    }
    List<String> members =
        holdsMessages
            ? descriptor.getMessageType().getFields().stream()
                .map(FieldDescriptor::getName)
                .toList()
            : List.of();
    return NamedTypes.find(parameters.get("connect.name"), form, members, parameters::get);
  }
}
