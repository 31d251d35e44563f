package io.penstock.stores.clickhouse.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.json.JsonNumbers;
import io.penstock.spi.row.Value;
import io.penstock.stores.clickhouse.ClickHouseSettings;
import java.io.IOException;

/** What the JSON type can hold: objects, whose numbers it keeps as 64-bit integers or doubles. */
final class JsonObjects {
  private static final JsonFactory JSON = new JsonFactory();
  private static final String REMEDY = "; use a String column";

  private static final String OR_NORMALIZE =
      REMEDY + ", or set " + ClickHouseSettings.NORMALIZE + "=true";

  // What an array and those nested in it hold, as bits. One float makes all their numbers doubles.
  private static final int FLOAT = 1;
  private static final int BEYOND_DOUBLE = 2;
  private static final int DOUBLE_BITS = 53;

  private JsonObjects() {}

  static void check(Value document, boolean normalizes) {
    try (JsonParser parser =
        JSON.createParser(document.bytes(), document.offset(), document.length())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new BadRowException("a JSON column holds only objects" + REMEDY);
      }
      checkMembers(parser, normalizes);
    } catch (IOException | NumberFormatException beyondTheParsersLimits) {
      throw new BadRowException("the value is too large or too deep for a JSON column" + REMEDY);
    }
  }

  /** Returns whether the object has any. */
  private static boolean checkMembers(JsonParser parser, boolean normalizes) throws IOException {
    boolean any = false;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      any = true;
      JsonToken token = parser.nextToken();
      boolean kept = token != JsonToken.VALUE_NULL;
      if (token == JsonToken.START_OBJECT) {
        kept = checkMembers(parser, normalizes);
      } else {
        checkValue(parser, normalizes);
      }
      if (!normalizes && !kept) {
        throw new BadRowException(
            "a JSON column would drop a member that is null or {}" + OR_NORMALIZE);
      }
      if (!normalizes && name.contains(".")) {
        throw new BadRowException("a JSON column would split a name at its dots" + OR_NORMALIZE);
      }
    }
    return any;
  }

  /** Returns the bits for the numbers in it. */
  private static int checkValue(JsonParser parser, boolean normalizes) throws IOException {
    JsonToken token = parser.currentToken();
    int numbers = 0;
    if (token == JsonToken.START_OBJECT) {
      checkMembers(parser, normalizes);
    } else if (token == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        numbers |= checkValue(parser, normalizes);
      }
    } else if (token == JsonToken.VALUE_NUMBER_FLOAT) {
      numbers = FLOAT;
    } else if (token == JsonToken.VALUE_NUMBER_INT
        && parser.getBigIntegerValue().bitLength() > DOUBLE_BITS) {
      numbers = BEYOND_DOUBLE;
    }
    if (numbers == (FLOAT | BEYOND_DOUBLE)
        || (token.isNumeric() && !JsonNumbers.survives(parser))) {
      throw new BadRowException("a JSON column would round a number in the value" + REMEDY);
    }
    return numbers;
  }
}
