package io.penstock.spi.log;

import io.penstock.spi.store.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table stands towards its store's log.
 *
 * @param id what the log knows it by; a table that is dropped and created again has another
 * @param capture it stays the same only while none of the table's changes can be missed, and is
 *     empty if they are not captured now
 * @param version for {@link ChangeLog#hasUnloggedChanges}
 * @param key the columns of its key, or none
 * @param identity the columns that the log holds of a deleted row; none if it holds them all
 * @param problem why it cannot be followed, with the remedy, or null
 */
public record LogTable(
    TableName name,
    long id,
    String capture,
    String version,
    List<String> key,
    List<String> identity,
    @Nullable String problem) {}
