package sparkoperator.listener;

import java.util.BitSet;
import java.util.TreeMap;
import org.apache.spark.storage.BlockUpdatedInfo;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.RDDInfo;

/** Works out how many bytes of cached data were pushed out of memory, or did not fit into it. */
final class CachedBlocks {
  private static final int MOST_RDDS = 256;
  private static final int MOST_PARTITIONS = 1 << 18;

  private static final class Rdd {
    final BitSet stored = new BitSet(); // The partitions that were ever stored.
    long storedBytes;
    long diskBytes; // Of those that went straight to disk, and have not been counted yet.
    boolean wasComputedWhole;
  }

  private final TreeMap<Integer, Rdd> rdds = new TreeMap<>();
  private int highestForgotten = -1;

  /** Returns the bytes that this update pushed out. */
  long update(BlockUpdatedInfo block) {
    if (!(block.blockId() instanceof RDDBlockId)) return 0;
    boolean isInMemory = block.storageLevel().useMemory();
    // A block that is dropped is reported with the size that it had, and one that is unpersisted with none.
    if (!isInMemory && block.memSize() > 0) return block.memSize();
    RDDBlockId id = (RDDBlockId) block.blockId();
    Rdd rdd = find(id.rddId());
    if (rdd == null || !block.storageLevel().isValid()) return 0;
    if (id.splitIndex() >= MOST_PARTITIONS || rdd.stored.get(id.splitIndex())) return 0;
    rdd.stored.set(id.splitIndex());
    rdd.storedBytes += Math.max(block.memSize(), block.diskSize());
    if (!isInMemory) rdd.diskBytes += block.diskSize();
    return 0;
  }

  /**
   * For an RDD of a stage that has ended, returns the bytes that did not fit and were not returned before. Spark
   * reports nothing of a block that it could not store. Such a block is taken to be as large as the average of the
   * others, or else as `fallbackBytes`.
   */
  long unfitted(RDDInfo info, int finishedTasks, long fallbackBytes) {
    Rdd rdd = info.storageLevel().useMemory() ? find(info.id()) : null;
    if (rdd == null) return 0;
    long bytes = rdd.diskBytes;
    rdd.diskBytes = 0;
    int partitions = info.numPartitions();
    if (info.storageLevel().useDisk() || rdd.wasComputedWhole) return bytes;
    if (finishedTasks < partitions || partitions > MOST_PARTITIONS) return bytes;
    rdd.wasComputedWhole = true;
    int stored = rdd.stored.cardinality();
    return bytes + (partitions - stored) * (stored == 0 ? fallbackBytes : rdd.storedBytes / stored);
  }

  /** Null for an RDD so old that it was forgotten. */
  private Rdd find(int id) {
    if (id <= highestForgotten) return null;
    Rdd rdd = rdds.computeIfAbsent(id, absent -> new Rdd());
    if (rdds.size() > MOST_RDDS) highestForgotten = rdds.pollFirstEntry().getKey();
    return rdd;
  }
}
