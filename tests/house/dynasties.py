"""Six invented dynasties with untidy trackers."""

SPACE = """
Market Price: '''7'''

Round: 3

{| class="wikitable"
! Captain !! Location !! Credits !! Fuel !! Max Fuel !! Fuel Tank Level
! Cargo !! Reputation !! Shields !! Bounty
|-
| [[User:Vex|Vex]] || [[Mars]] || $12 || 4 || 10 || 2 || 3 Ore, 1 Ice || -7 || 50% ||
|-
| '''Will''' || Mars || $30 || 9 || 10 || 1 || 2 Spice || 5 || 100% ||
|-
| Max || New Earth || $5 || 0 || 6 || 1 || - || 0 || 75% ||
|-
| Dr. No 2 || Io || $30 || 2 || 8 || 3 || 1 Ore || 2 || 10% ||
|}

{| class="wikitable"
! Planet !! Ore Price !! Distance !! Owner
|-
| Mars || 4 || 2 || Will
|-
| New Earth || 9 || 5 || -
|-
| Io || 6 || 3 || Vex
|}
"""

DUNGEON = """
{| class="wikitable"
! Adventurer !! Level !! HP !! Max HP !! XP !! Class !! Room !! Inventory !! Poisoned !! Roll !! Mana
|-
| Ash || 2 || 3 || 10 || 9 || Wizard || Great Hall || Potion of Healing, Rope, Rope || no ||  || 3/10
|-
| O'Brien || 1 || 8 || 8 || 0 || Fighter || Great Hall || Sword and Shield || yes ||  || 0/5
|-
| the_rat || 3 || 0 || 12 || 20 || Thief || Crypt || - || no ||  || 5/5
|}

{| class="wikitable"
! Monster !! Room !! HP !! Attack !! Loot
|-
| Goblin || Great Hall || 4 || 2 || Dagger
|-
| Goblin King || Crypt || 20 || 5 || Crown
|}

{| class="wikitable"
! Trap !! Room !! Damage
|}
"""

FARM = """
Season: Spring

{| class="wikitable"
! Farmer !! Coins !! Wheat !! Wheat Seeds !! Fields !! Animals !! Water !! Last Harvest !! Total !! Notes
|-
| Ann Marie || 10 || 5 || 2 || 3 || 2 Cows, 1 Sheep || 1.5 || 01/03/24 09:00 || 0 ||
|-
| Ann || 3 || 7 || 0 || 1 || Cow || 0.5 || - || 0 ||
|-
| 7even || 1,200 || 7 || 1 || 0 || - || 2 || - || 0 ||
|}

{| class="wikitable"
! Crop !! Cost !! Yield
|-
| Corn || 2 || 5
|-
| Sweet Corn || 4 || 9
|}
"""

COURT = """
{| class="wikitable"
! Courtier !! Favour !! Influence !! Title !! Order !! Ally !! Secrets !! In Favour !! Number of Spies !! Rival
|-
| Lady Grey || 5 || 2 || Duke of York || Garter || Me Too || - || ✓ || 2 ||
|-
| Me Too || 9 || 2 || - || Bath || Lady Grey || - ||  || 0 ||
|-
| Duke || 1 || 6 || Earl || Garter || - || - || ✓ || 1 ||
|}
"""

HEIST = """
Alarm Level: 2

Vault: 100

{| class="wikitable"
! Thief !! Loot !! Heat !! Time !! Tools !! Status !! Skill (max 5) !! Get-away Car
|-
| Kit || 0 || 1 || 6 || Crowbar x2, Lock Pick || Free || 3 || No
|-
| Lou || 15 || 4 || 2 || None || In Jail || 5 || Yes
|}
"""

RACE = """
{| class="wikitable"
! # !! Driver !! Position !! Speed !! Lap !! Tyres !! Best Time !! Gear
|-
| 1 || Zed || 18 || 4 || 1 || Soft || 1:23 || 3rd
|-
| 2 || Yan || 20 || 2 || 1 || Hard || - || 1st
|-
| 3 || X Æ || 3 || 6 || 2 || Soft || 1:19 || 4th
|}
"""
