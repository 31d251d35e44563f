package io.penstock.stores.parquet.commit;

import io.penstock.spi.offset.Claim;
import io.penstock.storage.filesystem.Entry;
import java.util.Collection;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names a transaction's staged files, and tells whether it can still commit.
 *
 * @param epoch that of its oldest claims; 0 if it has none
 * @param claims how many of its claims have that epoch
 */
public record CommitId(long epoch, long claims, String random) {
  private static final Pattern IN_FILE_NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})-(\\p{XDigit}{32})\\..*");

  public static CommitId of(Collection<Claim> claims) {
    long epoch = claims.stream().mapToLong(Claim::epoch).min().orElse(0);
    return new CommitId(
        epoch,
        claims.stream().filter(claim -> claim.epoch() == epoch).count(),
        UUID.randomUUID().toString().replace("-", ""));
  }

  static @Nullable CommitId ofStaged(Entry file) {
    Matcher parts = IN_FILE_NAME.matcher(file.name());
    return parts.matches()
        ? new CommitId(
            Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), parts.group(3))
        : null;
  }

  /** Whether one of its sources has been claimed since, so that no later manifest can commit it. */
  boolean isFencedBy(Manifest manifest) {
    return epoch <= manifest.number()
        && manifest.claims().filter(claim -> claim.epoch() == epoch).count() < claims;
  }

  @Override
  public String toString() {
    return epoch + "-" + claims + "-" + random;
  }
}
