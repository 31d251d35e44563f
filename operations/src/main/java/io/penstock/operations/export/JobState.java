package io.penstock.operations.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.StoredJson;
import io.penstock.spi.export.Selection;
import java.util.Map;
import java.util.UUID;

/**
 * A job's progress, as its record in the state topic holds it.
 *
 * @param rows how many the job has exported in all its runs
 * @param tables by the names of the feeds
 */
record JobState(int version, long rows, Map<String, Table> tables) {
  /**
   * One feed's progress.
   *
   * @param selection a digest of the query and the filter, whose text may hold a secret
   */
  record Table(
      String topic, String selection, SplitPlan plan, Map<Integer, RangePosition> positions) {
    static Table of(ExportedTable feed, SplitPlan plan, Map<Integer, RangePosition> positions) {
      Selection rows = feed.selection();
      return new Table(feed.topic(), digest(rows.query(), rows.filter()), plan, positions);
    }

    /** Whether all of these rows that lie behind the positions have been exported. */
    boolean covers(Selection rows) {
      return selection.equals(digest(rows.query(), rows.filter()))
          || selection.equals(digest(rows.query(), ""));
    }

    private static String digest(String query, String filter) {
      return UUID.nameUUIDFromBytes((query + "\0" + filter).getBytes(UTF_8)).toString();
    }
  }

  /**
   * Throws an {@link IllegalArgumentException} if it is of another version, or not state at all.
   */
  static JobState parse(String json) {
    StoredJson.requireVersion(StoredJson.read(json, Map.class).get("version"));
    return StoredJson.read(json, JobState.class);
  }
}
