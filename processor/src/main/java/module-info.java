/** Reports a bad RateLimit annotation at compile time. */
module dev.headgate.processor {
    requires dev.headgate;
    requires java.compiler;

    provides javax.annotation.processing.Processor with
            dev.headgate.processor.RateLimitProcessor;
}
