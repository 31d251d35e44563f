package io.penstock.connector.sink;

import io.penstock.spi.store.StoreSettings;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a task commits to its consumer group beside an offset. It outlives a restore of the store,
 * and so tells a stored offset that was lost from one that never was, as in another connector's
 * group.
 *
 * @param topicId the topic to which the offset refers, if known
 */
record OffsetMetadata(Stored stored, @Nullable String topicId) {
  static final OffsetMetadata NONE = new OffsetMetadata(Stored.NO, null);

  private static final Pattern TEXT =
      Pattern.compile("penstock;state=(\\w+);stored=(yes|no|unknown);topic=([^;]+)?;commit=\\d+");

  /** Whether the store had an offset for the partition. */
  enum Stored {
    YES,
    NO,
    /** The first release committed nothing but a counter. */
    UNKNOWN
  }

  /** Tells one pipeline's state from another's. It leaves out the URL, which a failover changes. */
  static String digestOfState(StoreSettings settings) {
    return Integer.toHexString((settings.offsetsTable() + "/" + settings.offsetsName()).hashCode());
  }

  static OffsetMetadata parse(String text, String stateDigest) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return text.matches("\\d+") ? new OffsetMetadata(Stored.UNKNOWN, null) : NONE;
    }
    return new OffsetMetadata(
        parts.group(1).equals(stateDigest)
            ? Stored.valueOf(parts.group(2).toUpperCase(Locale.ROOT))
            : Stored.NO,
        parts.group(3));
  }

  String format(String stateDigest, long commit) {
    return "penstock;state=%s;stored=%s;topic=%s;commit=%s"
        .formatted(
            stateDigest,
            stored.name().toLowerCase(Locale.ROOT),
            topicId == null ? "" : topicId,
            commit);
  }
}
