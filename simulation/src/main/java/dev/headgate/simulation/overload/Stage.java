package dev.headgate.simulation.overload;

import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** A span of time in which a service, and the traffic to it, stay the same. Times are in seconds. */
public final class Stage implements Cloneable {
    double seconds;
    double perSecond;
    int burst = 1;
    int workers;
    double meanWork;
    ToDoubleFunction<RandomGenerator> shape = random -> 1;
    boolean sharing;
    double collapse;
    double delay;
    double asideShare;
    double asideSeconds;
    double failingShare;
    double timeout = Double.POSITIVE_INFINITY;
    boolean paused;

    private Stage() {}

    /** Workers behind an unbounded queue, each of which takes this long for a request. */
    public static Stage pool(int workers, double work) {
        return new Stage().workers(workers).work(work);
    }

    /** How many requests the workers can serve in a second. */
    public double capacity() {
        return workers / meanWork;
    }

    public int workers() {
        return workers;
    }

    /** The mean time of a request that meets no other. */
    public double serviceSeconds() {
        return meanWork + delay;
    }

    public double seconds() {
        return seconds;
    }

    public double perSecond() {
        return perSecond;
    }

    /** Poisson arrivals that bring the workers this multiple of their capacity, for so long. */
    public Stage load(double times, double forSeconds) {
        return rate(times * capacity() / (1 - asideShare), forSeconds);
    }

    public Stage rate(double requestsPerSecond, double forSeconds) {
        Stage copy = lasting(forSeconds);
        copy.perSecond = requestsPerSecond;
        return copy;
    }

    public Stage lasting(double forSeconds) {
        Stage copy = copy();
        copy.seconds = forSeconds;
        return copy;
    }

    /** Requests come this many at once. */
    public Stage inBursts(int size) {
        Stage copy = copy();
        copy.burst = size;
        return copy;
    }

    public Stage workers(int count) {
        Stage copy = copy();
        copy.workers = count;
        return copy;
    }

    public Stage work(double mean) {
        Stage copy = copy();
        copy.meanWork = mean;
        return copy;
    }

    public Stage exponential() {
        return shaped(RandomGenerator::nextExponential);
    }

    public Stage logNormal(double sigma) {
        return shaped(random -> Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2));
    }

    /** Two endpoints, of which the second takes 100 times as long and gets this share of the requests. */
    public Stage mix(double fastWork, double slowShare) {
        double mean = 1 + 99 * slowShare;
        return work(fastWork * mean).shaped(random -> (random.nextDouble() < slowShare ? 100 : 1) / mean);
    }

    private Stage shaped(ToDoubleFunction<RandomGenerator> aroundOne) {
        Stage copy = copy();
        copy.shape = aroundOne;
        return copy;
    }

    /** No queue: the workers are cores that all requests share. */
    public Stage sharing() {
        Stage copy = copy();
        copy.sharing = true;
        return copy;
    }

    /** Work takes longer by this fraction for each request per worker beyond the first, so throughput falls. */
    public Stage collapsing(double fraction) {
        Stage copy = copy();
        copy.collapse = fraction;
        return copy;
    }

    /** Each answer takes this much longer, with no worker. */
    public Stage delayed(double by) {
        Stage copy = copy();
        copy.delay = by;
        return copy;
    }

    /** This share of the requests needs no worker, and takes about so long: hits of a cache, or streams. */
    public Stage aside(double share, double about) {
        Stage copy = copy();
        copy.asideShare = share;
        copy.asideSeconds = about;
        return copy;
    }

    /** This share of the requests fails within a millisecond. */
    public Stage failing(double share) {
        Stage copy = copy();
        copy.failingShare = share;
        return copy;
    }

    /** A call fails after this long, though its work goes on. */
    public Stage timingOut(double after) {
        Stage copy = copy();
        copy.timeout = after;
        return copy;
    }

    /** The workers stand still for so long. */
    public Stage paused(double forSeconds) {
        Stage copy = lasting(forSeconds);
        copy.paused = true;
        return copy;
    }

    private Stage copy() {
        try {
            return (Stage) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
