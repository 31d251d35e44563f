package io.penstock.formats.protobuf;

import io.penstock.spi.format.schema.LogicalType;
import io.penstock.spi.format.schema.LogicalType.Encoding;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells the types of a message's fields, from which its columns are declared. */
final class ProtobufTypes {
  /**
   * A place for a value.
   *
   * @param isElement whether it is one value of a field that may be repeated
   */
  private record Place(FieldLayout field, boolean isElement, boolean isNullable) {}

  /** Compiling goes by identity, and ends at a recursive type only if its places are the same. */
  private final Map<Place, Place> places = new HashMap<>();

  private ProtobufTypes() {}

  static SourceType of(MessageLayout message) {
    ProtobufTypes types = new ProtobufTypes();
    return SourceType.<Object>compile(
        message,
        node -> node instanceof Place place ? types.describe(place) : types.record(message, false));
  }

  private SourceType.Level<Object> describe(Place outer) {
    Place place = outer;
    for (int wrappers = 0; wrappers < Value.MAX_DEPTH; wrappers++) {
      FieldLayout field = place.field();
      if (field.isRepeated && !place.isElement()) {
        return field.isMap
            ? level(Form.MAP, place, null, placesIn(field.message()))
            : level(Form.ARRAY, place, null, List.of(known(new Place(field, true, false))));
      }
      if (!field.holdsMessages || field.logical != null) {
        return level(field.form, place, field.logical, List.of());
      }
      MessageLayout message = field.message();
      if (message.wellKnown == null) {
        return record(message, place.isNullable());
      }
      DataType declared = message.wellKnown.declared(message.descriptor, field.parameters);
      if (declared != null) {
        boolean isNullable = place.isNullable() || message.wellKnown == WellKnownType.JSON;
        return scalar(declared, new Place(field, true, isNullable));
      }
      FieldLayout wrapped = message.fields[0];
      place = new Place(wrapped, false, place.isNullable() || wrapped.isNullable);
    }
    return scalar(DataType.JSON, place);
  }

  private SourceType.Level<Object> record(MessageLayout message, boolean isNullable) {
    List<String> names = Arrays.stream(message.fields).map(field -> field.name).toList();
    return new SourceType.Level<>(Form.STRUCT, isNullable, null, names, placesIn(message), 0, null);
  }

  private List<Object> placesIn(MessageLayout message) {
    return Arrays.stream(message.fields)
        .map(field -> known(new Place(field, false, field.isNullable)))
        .toList();
  }

  private Object known(Place place) {
    return places.computeIfAbsent(place, Function.identity());
  }

  private static SourceType.Level<Object> scalar(DataType declared, Place place) {
    return level(Form.STRING, place, LogicalType.of(Encoding.TEXT, declared), List.of());
  }

  private static SourceType.Level<Object> level(
      Form form, Place place, @Nullable LogicalType logical, List<Object> children) {
    return new SourceType.Level<>(form, place.isNullable(), logical, List.of(), children, 0, null);
  }
}
