package io.penstock.connector.format;

import io.penstock.spi.cache.RecentlyUsed;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;

/**
 * Plans by schema: by identity first, which is nearly free, and then by equality, since some
 * converters and transforms make a new schema for every record.
 */
final class ConnectPlans {
  private static final int RECENT = 16;

  private final Schema[] recentSchemas = new Schema[RECENT];
  private final ConnectPlan[] recentPlans = new ConnectPlan[RECENT];
  private final Map<Schema, ConnectPlan> byEquality = new RecentlyUsed<>();
  private int newest;

  @SuppressWarnings("ReferenceEquality") // Comparing whole schemas is what this avoids.
  ConnectPlan of(Schema schema) {
    for (int i = 0; i < RECENT; i++) {
      if (recentSchemas[i] == schema) {
        return recentPlans[i];
      }
    }
    // One comparison is cheaper than a new schema's hash code and then a comparison.
    if (schema.equals(recentSchemas[newest])) {
      recentSchemas[newest] = schema;
      return recentPlans[newest];
    }
    ConnectPlan plan = byEquality.computeIfAbsent(schema, ConnectPlan::new);
    newest = (newest + 1) % RECENT;
    recentSchemas[newest] = schema;
    recentPlans[newest] = plan;
    return plan;
  }
}
