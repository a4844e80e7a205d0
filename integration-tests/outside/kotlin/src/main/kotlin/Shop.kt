// Each limited function makes the compiler write other methods, or a signature that Java would not.
package com.example

import dev.headgate.annotations.Algorithm
import dev.headgate.annotations.By
import dev.headgate.annotations.RateLimit
import jakarta.ws.rs.ApplicationPath
import jakarta.ws.rs.GET
import jakarta.ws.rs.Path
import jakarta.ws.rs.PathParam
import jakarta.ws.rs.QueryParam
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.delay
import org.glassfish.jersey.server.ResourceConfig
import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.stereotype.Component
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController

@SpringBootApplication
class Shop

@JvmInline
value class Code(val text: String)

interface Finder<K> {
    @RateLimit(limit = 2, per = "1h")
    fun find(id: K): String
}

interface Greeter {
    @GetMapping("/interface")
    @RateLimit(limit = 2, per = "1h")
    fun greet() = "hello"

    @GetMapping("/interface-suspend")
    @RateLimit(limit = 2, per = "1h")
    suspend fun greetLater(@RequestParam name: String = "you") = name
}

abstract class Base {
    @GetMapping("/inherited")
    @RateLimit(limit = 2, per = "1h")
    open suspend fun inherited() = "base"
}

@RestController
class Orders : Base(), Finder<Long>, Greeter {
    val exporting = CompletableDeferred<Unit>()
    val exported = CompletableDeferred<String>()

    @GetMapping("/suspend")
    @RateLimit(limit = 2, per = "1h", by = [By.IP])
    suspend fun list(): String {
        delay(1)
        return "[]"
    }

    @GetMapping("/defaults")
    @RateLimit(limit = 2, per = "1h")
    fun page(@RequestParam size: Int = 10) = "$size"

    @GetMapping("/repeated")
    @RateLimit(limit = 9, per = "1d")
    @RateLimit(limit = 2, per = "1h")
    suspend fun repeated(@RequestParam size: Int = 10) = "$size"

    @GetMapping("/value/{code}")
    @RateLimit(limit = 2, per = "1h", by = ["path:code"])
    suspend fun value(@PathVariable code: Code) = code.text

    @GetMapping("/internal")
    @RateLimit(limit = 2, per = "1h")
    internal fun hidden() = "internal"

    @GetMapping("/generic/{id}")
    override fun find(@PathVariable id: Long) = "$id"

    @GetMapping("/export")
    @RateLimit(limit = 1, algorithm = Algorithm.CONCURRENCY)
    suspend fun export(): String {
        exporting.complete(Unit)
        return exported.await()
    }
}

@Component
@ApplicationPath("/rest")
class Api : ResourceConfig(Items::class.java)

interface Listing {
    @GET
    @Path("interface")
    @RateLimit(limit = 2, per = "1h")
    fun list() = "[]"
}

@Path("/")
open class Items : Finder<Long>, Listing {
    @GET
    @Path("generic/{id}")
    override fun find(@PathParam("id") id: Long) = "$id"

    @GET
    @Path("defaults")
    @RateLimit(limit = 2, per = "1h")
    open fun page(@QueryParam("size") size: Int = 10) = "$size"
}
